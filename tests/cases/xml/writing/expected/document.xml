<?xml version="1.0" encoding="UTF-8"?>
<u:doc xmlns:u="urn:u"><u:id>1</u:id><v_x003A_id>2</v_x003A_id></u:doc>
