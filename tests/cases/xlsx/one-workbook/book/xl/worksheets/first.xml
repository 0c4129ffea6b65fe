<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>
  <row r="1"><c r="B1" t="s"><v>0</v></c></row>
  <row r="3">
    <c r="B3" t="inlineStr"><is><t>code</t></is></c><c t="s"><v>1</v></c>
    <c t="inlineStr"><is><t>total</t></is></c><c t="inlineStr"><is><t>paid</t></is></c>
    <c t="inlineStr"><is><t>day</t></is></c><c t="inlineStr"><is><t>sent</t></is></c>
    <c t="inlineStr"><is><t>opens</t></is></c>
  </row>
  <row r="4">
    <c r="B4" t="s"><v>3</v></c><c r="C4" t="s"><v>2</v></c><c r="D4"><v>1.1000000000000001</v></c>
    <c r="E4" t="b"><v>1</v></c><c r="F4" s="1"><v>43831</v></c><c r="G4" s="2"><v>43831.75</v></c>
    <c r="H4" s="3"><v>0.35416666666666669</v></c>
  </row>
  <row r="5"><c r="B5" s="1"/></row>
  <row r="6">
    <c r="B6"><v>8</v></c><c r="C6" t="str"><f>"a"&amp;"b"</f><v>ab</v></c><c r="D6"><f>D4*2</f><v>2.2000000000000002</v></c>
    <c r="E6" t="str"><f>""</f><v></v></c><c r="G6" s="1"><v>43832</v></c>
  </row>
</sheetData></worksheet>
