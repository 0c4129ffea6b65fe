<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><x:sheetData>
  <x:row><x:c t="str"><x:v>weight</x:v></x:c><x:c t="str"><x:v>price</x:v></x:c></x:row>
  <x:row><x:c t="str"><x:v>1,5</x:v></x:c><x:c><x:v>3.3000000000000003</x:v></x:c></x:row>
  <x:row><x:c><x:v>2</x:v></x:c><x:c t="e"><x:f>1/0</x:f><x:v>#DIV/0!</x:v></x:c></x:row>
</x:sheetData></x:worksheet>
