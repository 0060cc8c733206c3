# shellcheck shell=bash
# Ways to use up memory, for the tests of this folder.

# fill_memory ROUNDS: prints an expression that runs out of memory in every way, so many times over,
# and answers how often it recovered: five times a round.
fill_memory() {
  echo "| list deep recovered |
    deep := [ :n | (deep value: n + 1) + 1 ].
    recovered := 0.
    $1 timesRepeat: [
      { [ list := OrderedCollection new. [ list add: (Array new: 20) ] repeat ].
        [ [ list := { list. list. list. list. list. list } ] repeat ].
        [ [ list := list -> (ByteArray new: 100000 withAll: 1) ] repeat ].
        [ [ list := list -> (1 bitShift: 8000000) ] repeat ].
        [ deep value: 0 ] } do: [ :hog |
          hog on: OutOfMemory do: [ :error | list := nil. recovered := recovered + 1 ].
          Smalltalk garbageCollect ] ].
    recovered"
}
