<tree>
  <node name="a"><node name="a1"/><node name="a2"/></node>
  <node name="b"><node name="b1"/></node>
  <leaf>7</leaf>
  <leaf>8</leaf>
</tree>
