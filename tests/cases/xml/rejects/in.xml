<rows>
  <row><n> 1 </n><ok>1</ok></row>
  <row>
    <n>2</n>
    <n>two</n>
  </row>
  <row><n>3</n><n>4</n><ok>false</ok></row>
  <row><ok why="none">0</ok></row>
</rows>
