// The tokenizer is held to expat: the same events, places and errors, however the input is cut into pieces.
#include <gtest/gtest.h>

#include <random>

#include "unit/values/xml_trace.h"
#include "values/xml/tokenizer.h"

namespace treefold {
namespace {

// Well-formed documents that declare no entities, and damaged copies of them.
class RandomXml {
 public:
  explicit RandomXml(std::uint64_t seed) : bits_(seed) {}

  std::string document() {
    std::string text = pick({"", "", "\xEF\xBB\xBF"});
    text += pick({"", "<?xml version=\"1.0\"?>", "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n"});
    text +=
        pick({"", "", "<!DOCTYPE a>", "<!DOCTYPE p:a SYSTEM 'é.dtd'>", "<!DOCTYPE a PUBLIC '-//A//B 1.0'\n\"a\" >"});
    text += outside();
    text += element(0);
    return text + outside();
  }

  std::string damaged(std::string text) {
    const std::size_t at = below(text.size());
    if (below(8) == 0) return text.substr(0, at);
    const std::size_t removed = below(3);
    if (below(3) == 0) return text.replace(at, removed, 1, static_cast<char>(below(256)));
    return text.replace(at, removed,
                        pick({"",
                              "<",
                              ">",
                              "&",
                              "\"",
                              "'",
                              "/",
                              "=",
                              " ",
                              "]]>",
                              "--",
                              "?>",
                              "</a>",
                              "<a>",
                              " a='1'",
                              "&nbsp;",
                              "&#0;",
                              "&#xD800;",
                              "&#xFFFE;",
                              "&#x110000;",
                              "&#4294967361;",
                              "&#X41;",
                              "&#;",
                              "\xC0\x80",
                              "\xE0\x9F\xBF",
                              "\xED\xA0\x80",
                              "\xEF\xBF\xBE",
                              "\xEF\xBF\xBF",
                              "\xF0\x8F\xBF\xBF",
                              "\xF4\x90\x80\x80",
                              "×",
                              "·",
                              "😀",
                              "<?xml version='1.0'?>",
                              "<?XmL?>",
                              "<!DOCTYPE a>",
                              "<![CDATA["}));
  }

  std::size_t below(std::size_t count) { return bits_() % count; }

 private:
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

  std::string outside() { return pick({"", "", "\n", " \t", "<!-- a - b -->\n", "<?xml-stylesheet href='a'?>"}); }

  std::string name() {
    return pick({"a", "b", "p:a", "_x0020_", ":", "a-1.b", "größe", "名前", "a·", "sixteen_letters_",
                 "a_name_of_more_than_thirty_two_letters"});
  }

  std::string characters() {
    std::string text;
    for (std::size_t count = below(5); count != 0; --count) {
      text += pick({"x",
                    "some words that fill a vector",
                    " ",
                    "\n",
                    "\t",
                    "\r",
                    "\r\n",
                    "é",
                    "€",
                    "😀",
                    "\x7F",
                    "] ",
                    "]] ",
                    ">",
                    "&amp;",
                    "&lt;",
                    "&gt;",
                    "&quot;",
                    "&apos;",
                    "&#10;",
                    "&#13;",
                    "&#x20AC;",
                    "&#x0000000000000000001f600;"});
    }
    return text;
  }

  std::string element(std::size_t depth) {
    const std::string tag = name();
    std::string text = "<" + tag;
    for (std::size_t count = below(40) == 0 ? 40 : below(3); count != 0; --count) {
      const std::string quote = pick({"\"", "'"});
      text += pick({" ", "\r\n\t"});
      text += name() + std::to_string(count);
      text += pick({"=", " = "}) + quote;
      text += characters() + quote;
    }
    text += pick({"", "", " "});
    if (below(5) == 0) return text + "/>";
    text += ">";
    for (std::size_t count = below(5); count != 0; --count) text += content(depth);
    return text + "</" + tag + pick({">", ">", "\n>"});
  }

  std::string content(std::size_t depth) {
    switch (below(8)) {
      case 0:
        return "<![CDATA[<&" + characters() + "]]]>";
      case 1:
        return "<!--" + characters() + "-->";
      case 2:
        return "<?pi " + characters() + "?>";
      case 3:
      case 4:
        return characters();
      default:
        return depth < 3 ? element(depth + 1) : "";
    }
  }

  std::mt19937_64 bits_;
};

bool needs_expat(std::string_view rest, std::size_t piece) {
  XmlTokenizer tokenizer([&](std::span<char> out) {
    const std::size_t size = rest.copy(out.data(), std::min(out.size(), piece));
    rest.remove_prefix(size);
    return size;
  });
  while (true) {
    const XmlTokenizer::Token token = tokenizer.next();
    if (token == XmlTokenizer::Token::doubt || token == XmlTokenizer::Token::finished)
      return token == XmlTokenizer::Token::doubt;
  }
}

void expect_as_expat(const std::string& document, std::size_t piece) {
  const auto [found, expected] = XmlTrace::of(document, piece);
  EXPECT_EQ(found, expected) << "in pieces of " << piece << ": " << document.substr(0, 2000);
}

TEST(XmlTokenizer, ReadsWellFormedDocumentsByItself) {
  for (std::uint64_t seed = 1; seed <= 500 && !HasFailure(); ++seed) {
    RandomXml random(seed);
    const std::string document = random.document();
    for (const std::size_t piece : {document.size(), 1 + random.below(20)}) {
      EXPECT_FALSE(needs_expat(document, piece)) << document;
      expect_as_expat(document, piece);
    }
  }
}

TEST(XmlTokenizer, FaultsAreThoseOfExpat) {
  for (std::uint64_t seed = 1; seed <= 500 && !HasFailure(); ++seed) {
    RandomXml random(seed);
    const std::string document = random.document();
    for (int i = 0; i < 8; ++i) {
      const std::string damaged = random.damaged(document);
      expect_as_expat(damaged, i % 2 == 0 ? damaged.size() : 1 + random.below(20));
    }
  }
}

TEST(XmlTokenizer, FindsARepeatedAttributeAmongFewOrMany) {
  for (const int count : {1, 5, 100}) {
    std::string tag = "<a";
    for (int i = 0; i < count; ++i) tag += fmt::format(" n{}=''", i);
    EXPECT_TRUE(needs_expat(tag + " n0=''/>", 1024));
    expect_as_expat(tag + " n0=''/>", 1024);
  }
}

TEST(XmlTokenizer, ExpatGoesOnAfterAHugeToken) {
  const std::string document = "<a>\n<b>é<!--" + std::string(std::size_t{9} << 20, 'x') + "--><c/></b>\n<b/></a>";
  EXPECT_TRUE(needs_expat(document, document.size()));
  expect_as_expat(document, document.size());
}

TEST(XmlTokenizer, LeavesADtdToExpatAndLimitsTheDepth) {
  expect_as_expat("<!-- a -->\n<!DOCTYPE a [<!ENTITY e 'x'><!ATTLIST a b CDATA 'c'>]><a>&e;</a>", 7);
  std::string deep;
  for (int i = 0; i < 1001; ++i) deep += "<a>";
  expect_as_expat(deep, deep.size());
}

}  // namespace
}  // namespace treefold
