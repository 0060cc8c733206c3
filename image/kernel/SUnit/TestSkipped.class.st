Class {
	#name : 'TestSkipped',
	#superclass : 'Exception',
	#category : 'SUnit',
	#package : 'SUnit'
}
