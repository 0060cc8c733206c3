"Each block breaks some guess of the optimiser's again and again, for as long as it runs."
| turns class other object odd steps |
turns := TURNS.
class := Object subclass: #Unsettled instanceVariableNames: 'value' classVariableNames: 'Global' package: 'Test'.
other := class subclass: #OtherUnsettled instanceVariableNames: '' classVariableNames: '' package: 'Test'.
class compile: 'set: x value := x'; compile: 'global: x x ifNotNil: [ Global := x ]. ^ Global'.
class compile: 'peek: flag ^ flag ifTrue: [ thisContext sender tempAt: 1 ]'.
object := class new.
odd := { 1.5. 1 / 2. 1 << 70. SmallInteger maxVal. 1.0e300. Float nan }.
steps := {
	[ :n :rare | (rare ifTrue: [ odd at: n // 1000 \\ 6 + 1 ] ifFalse: [ n ]) * 3 + 1 ].
	[ :n :rare | 12000 / (rare ifTrue: [ 7 ] ifFalse: [ 4 ]) ].
	[ :n :rare | 1 bitShift: (rare ifTrue: [ 90 ] ifFalse: [ 2 ]) ].
	[ :n :rare | [ n // (rare ifTrue: [ 0 ] ifFalse: [ 1 ]) ] on: ZeroDivide do: [ :error | 0 ] ].
	[ :n :rare | [ #( 1 2 ) at: (rare ifTrue: [ 3 ] ifFalse: [ 1 ]) ] on: Error do: [ :error | 0 ] ].
	[ :n :rare | [ (rare ifTrue: [ class new beReadOnlyObject; yourself ] ifFalse: [ object ]) set: n ] on: Error do: [ :error | 0 ] ].
	[ :n :rare | [ (rare ifTrue: [ nil ] ifFalse: [ true ]) ifTrue: [ 1 ] ] on: Error do: [ :error | 0 ] ].
	[ :n :rare | [ (rare ifTrue: [ nil ] ifFalse: [ n ]) abs ] on: Error do: [ :error | 0 ] ].
	[ :n :rare | object global: (rare ifTrue: [ n ]) ].
	[ :n :rare | object peek: rare ].
	[ :n :rare | rare ifTrue: [ object become: class new ]. object set: n ].
	[ :n :rare | rare ifTrue: [ (object class == class ifTrue: [ other ] ifFalse: [ class ]) adoptInstance: object ]. object set: n ] }.
steps do: [ :step | 1 to: turns do: [ :n | step value: n value: n \\ 1000 = 0 ] ]
