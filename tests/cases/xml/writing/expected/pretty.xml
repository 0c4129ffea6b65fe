<?xml version="1.0" encoding="UTF-8"?>
<items>
  <item id="1&#10;2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <name>A &lt;&amp;&gt; "b"</name>
    <price unit="kg">1.50</price>
    <tag>x</tag>
    <tag xsi:nil="true"/>
    <unit_x0020_price>2.25</unit_x0020_price>
    <any>
      <k>
        <item>1</item>
      </k>
      <k/>
    </any>
  </item>
  <item>
    <name/>
    <price>2.25</price>
    <any>text</any>
  </item>
</items>
