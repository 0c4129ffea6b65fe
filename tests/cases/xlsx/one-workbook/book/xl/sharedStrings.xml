<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
  <si><t>Orders of March</t></si>
  <si><t xml:space="preserve"> note </t></si>
  <si><r><t>rich </t></r><r><rPr><b/></rPr><t>text_x000D_</t></r><rPh sb="0" eb="1"><t>reading</t></rPh></si>
  <si><t>007</t></si>
</sst>
