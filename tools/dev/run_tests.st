"For check_pharo.py. The file 'job' has a time limit in seconds, how many tests of the first class
to leave out, and class names. Each step goes to the file 'report' before it is taken, so that a
crash or a hang can be blamed on its test."
| job report note toSkip |
job := 'job' asFileReference contents lines.
TestCase defaultTimeLimit: job first asNumber seconds.
toSkip := job second asNumber.
report := 'report' asFileReference writeStream.
note := [ :fields |
	fields do: [ :field | report nextPutAll: field asString ] separatedBy: [ report tab ].
	report lf; flush ].
(job allButFirst: 2) do: [ :name |
	| suite seen tests gather |
	note value: { #class. name }.
	suite := (Smalltalk globals at: name asSymbol) suite.
	tests := OrderedCollection new.
	gather := [ :each |
		(each isKindOf: TestSuite) ifTrue: [ each tests do: gather ] ifFalse: [ tests add: each ] ].
	gather value: suite.
	tests := tests reject: [ :each | each class name ~= name ].
	seen := Bag new.
	(tests sorted: [ :a :b | a selector <= b selector ]) withIndexDo: [ :test :index |
		| result count |
		seen add: test selector.
		count := seen occurrencesOf: test selector.
		index > toSkip ifTrue: [
			note value: { #test. index. test selector , (count > 1 ifTrue: [ '/' , count printString ] ifFalse: [ '' ]) }.
			result := TestResult new.
			test run: result.
			note value: { #outcome.
				result errors notEmpty ifTrue: [ #error ] ifFalse: [
				result hasFailures ifTrue: [ #failed ] ifFalse: [
				result skipped notEmpty ifTrue: [ #skipped ] ifFalse: [ #passed ] ] ] } ] ].
	toSkip := 0.
	[ TestResource resetResources: suite resources ] on: Error do: [ :error | error return ] ].
note value: { #done }.
report close
