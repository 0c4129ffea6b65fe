#include "property/shop.h"

#include <fmt/ranges.h>

namespace property {
namespace {

class ShopMapping {
 public:
  explicit ShopMapping(Random& random) : random_(&random), is_nested_(random.chance(50)) {}

  std::string write() && {
    line(0, "treefold: 1");
    line(0, "sources:");
    line(1, "Shop: shop.ndjson");
    line(1, "Customers: customers.csv");
    line(1, "Orders:   'orders.csv'");
    line(1, "Items: {path: items.csv}");
    text_ += ending_;
    line(0, "steps:");
    line(1, "Out:");
    line(2, is_nested_ ? "from: Shop" : "from: Customers");
    if (random_->chance(40)) line(2, "where: status != 'closed'  AND id > 0");
    const std::vector<std::string> names = fields(2, 0);
    line(1, "Later:");
    line(2, "from: Out");
    line(2, "fields:");
    for (const std::string& name : names) {
      if (random_->chance(50)) line(3, fmt::format("- of_{0}: {0}", name));
    }
    line(3, "- one: 1");
    if (random_->chance(40)) line(1, fmt::format("Flat: {{flatten: Out, fields: [flat: {}]}}", names.front()));
    line(0, "targets: {Later: later.ndjson}");
    return std::move(text_);
  }

 private:
  void line(std::size_t depth, const std::string& text) {
    const std::string indent(depth * 2, ' ');
    if (random_->chance(15)) text_ += fmt::format("{}# above {}.{}", indent, ++comments_, ending_);
    text_ += fmt::format("{}{}{}# note {}.{}", indent, text, random_->word({" ", "   "}), ++comments_, ending_);
  }

  // Gives the names of the plain ones.
  std::vector<std::string> fields(std::size_t depth, std::size_t level) {
    if (level == 2 && random_->chance(30)) {
      line(depth, "fields: [id, name,  price]");
      return {};
    }
    line(depth, "fields:");
    const bool is_map = random_->chance(20);
    const auto item = [&](const std::string& name, const std::string& value) {
      const bool is_copy = name == value && !is_map;
      line(depth + 1, (is_map ? "" : "- ") + (is_copy ? name : name + ":" + (value.empty() ? "" : " " + value)));
    };
    const std::size_t inside = depth + (is_map ? 2 : 3);
    std::vector<std::string> names{"id"};
    if (!is_map && level != 1 && random_->chance(25)) line(depth + 1, "- \"*\"");
    item("id", "id");
    for (const auto& [name, value] : {std::pair{"name", random_->word({"name", "UPPER(name)", "{type: string}"})},
                                      {"status", "status"},
                                      {"label", "name || ' / ' || status"}}) {
      if (random_->chance(60)) item(names.emplace_back(name), value);
    }
    if (random_->chance(30)) {
      item("about", "");
      line(inside, "fields:");
      line(inside + 1, "- state: status");
    }
    if (level == 2) item("price", random_->word({"price", "price * qty"}));
    if (level == 2 || random_->chance(20)) return names;
    const std::string child = level == 0 ? "Bought" : "Lines";
    item(child, "");
    if (is_nested_) {
      line(inside, level == 0 ? "array: orders" : "array: items");
    } else {
      line(inside, level == 0 ? "array: Orders" : "array: Items");
      line(inside, level == 0 ? "link: {customer_id: id}" : "link: {order_id: id}");
    }
    if (random_->chance(30)) line(inside, "order_by: name DESC");
    fields(inside, level + 1);
    if (random_->chance(60))
      item(names.emplace_back("total"), fmt::format("SUM({}.{})", child, level == 0 ? "id" : "price"));
    return names;
  }

  Random* random_;
  bool is_nested_;
  std::string ending_ = random_->chance(20) ? "\r\n" : "\n";
  std::string text_;
  std::size_t comments_ = 0;
};

}  // namespace

void write_shop(const Folder& folder) {
  std::ofstream shop(folder / "shop.ndjson");
  std::ofstream customers(folder / "customers.csv");
  std::ofstream orders(folder / "orders.csv");
  std::ofstream items(folder / "items.csv");
  customers << "id,name,status\n";
  orders << "id,name,status,customer_id\n";
  items << "id,name,status,order_id,price,qty\n";
  const auto cells = [](int id) { return fmt::format("{0},name {0},status {0}", id); };
  const auto members = [](int id) { return fmt::format(R"("id":{0},"name":"name {0}","status":"status {0}")", id); };
  for (int customer = 1; customer <= 3; ++customer) {
    std::vector<std::string> bought;
    for (int order = customer * 10; order < (customer * 10) + customer; ++order) {
      std::vector<std::string> lines;
      for (int item = order * 10; item < (order * 10) + 2; ++item) {
        items << fmt::format("{},{},{},{}\n", cells(item), order, item * 7, item % 3 + 2);
        lines.push_back(fmt::format(R"({{{},"price":{},"qty":{}}})", members(item), item * 7, item % 3 + 2));
      }
      orders << fmt::format("{},{}\n", cells(order), customer);
      bought.push_back(fmt::format(R"({{{},"items":[{}]}})", members(order), fmt::join(lines, ",")));
    }
    customers << cells(customer) << '\n';
    shop << fmt::format(R"({{{},"orders":[{}]}})", members(customer), fmt::join(bought, ",")) << '\n';
  }
}

std::string random_shop_mapping(Random& random) { return ShopMapping(random).write(); }

}  // namespace property
