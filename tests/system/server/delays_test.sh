#!/bin/bash
# A loop that was saved with its image keeps its pace in a server that has long been idle.
source tests/system/lib.sh

fresnel eval "Smalltalk at: #Turns put: 0; at: #Server put: nil.
  [ [ (Delay forMilliseconds: 2) wait. Smalltalk at: #Turns put: (Smalltalk at: #Turns) + 1 ] repeat ] fork.
  Smalltalk saveAs: 'looping'" >/dev/null

# A busy machine may make any delay late, so one of many periods is enough, at a tenth of the pace.
expect_output true fresnel looping.image eval "
  Server := HttpServer startOn: 0 interface: NetNameResolver loopBackAddress.
  (Delay forMilliseconds: 100) wait. (Delay forMilliseconds: 1200) wait.
  (1 to: 20) anySatisfy: [ :period | Turns := 0. (Delay forMilliseconds: 500) wait. Turns > 25 ]"
