"For check_pharo.py: writes a line 'package class' for each test class to the file 'report'."
'report' asFileReference writeStreamDo: [ :report |
	(TestCase allSubclasses reject: [ :class | class isAbstract ]) do: [ :class |
		report nextPutAll: class package name; tab; nextPutAll: class name; lf ] ]
