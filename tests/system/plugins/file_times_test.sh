#!/bin/bash
# Pharo finds a file's instant by taking the zone's present offset off what the primitives answer.
source tests/system/lib.sh

january=1705309200
july=1721034000
touch -d @$january january
touch -d @$july july
for zone in CET-1CEST,M3.5.0,M10.5.0/3 NZST-12NZDT,M9.5.0,M4.1.0/3 XXX+0:44:30; do
  expect_output "#($january $january $july $july)" env TZ=$zone fresnel eval "| offset |
    Object
      compile: 'offset <primitive: ''primitiveTimezoneOffset'' module: ''LocalePlugin''> ^ nil';
      compile: 'of: path number: n <primitive: ''primitiveFileAttribute'' module: ''FileAttributesPlugin''> ^ nil';
      compile: 'in: folder entry: name <primitive: ''primitiveDirectoryEntry'' module: ''FilePlugin''> ^ nil'.
    offset := (nil perform: #offset) * 60 + 2177452800.
    #( 'january' 'july' ) inject: #( ) into: [ :all :name |
      all , { (nil perform: #of:number: with: name with: 10) - offset.
        (nil perform: #in:entry: with: '' with: name) third - offset } ]"
done
