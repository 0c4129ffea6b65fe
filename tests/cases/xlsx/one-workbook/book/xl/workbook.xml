<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
  <workbookPr date1904="0"/>
  <sheets><sheet name="Orders" sheetId="2" r:id="r2"/><sheet name="Stock" sheetId="1" r:id="r1"/></sheets>
</workbook>
