<?xml version="1.0" encoding="UTF-8"?>
<!-- In XML, because the annotations moved from javax to jakarta. -->
<entity-mappings xmlns="http://xmlns.jcp.org/xml/ns/persistence/orm" version="2.1">
  <entity class="consumer.Parcel" access="FIELD">
    <attributes>
      <id name="number"/>
    </attributes>
  </entity>
</entity-mappings>
