<shop>
  <order><line><qty>1</qty><price>2.50</price></line></order>
  <order><line><qty/><price unit="kg">3</price></line><memo/><line><qty>4</qty></line></order>
  <order>
  </order>
</shop>
