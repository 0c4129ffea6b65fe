<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE order [<!ENTITY firm "Bolt &amp; Sons">]>
<o:order xmlns:o="urn:orders" xmlns="urn:common" xmlns:i="http://www.w3.org/2001/XMLSchema-instance" id="007" xml:lang="en">
  <!-- A comment is no field. -->
  <o:seller>&firm; &#x20AC;</o:seller>
  <note><![CDATA[<b>ring</b> twice]]> &amp; wait</note>
  <padded>  as written </padded>
  <placed>2024-02-29</placed>
  <paid>TRUE</paid>
  <gift/>
  <coupon i:nil="true"/>
  <total currency="EUR">10.50</total>
</o:order>
