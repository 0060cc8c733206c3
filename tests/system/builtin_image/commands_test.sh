#!/bin/bash
# eval, st, test, save and repl on the built-in image.
source tests/system/lib.sh

# eval
expect_output 7 fresnel eval 3 + 4
expect_output "'É€'" fresnel eval "'é€' asUppercase"
expect_output 42 fresnel eval <<<'x := 6. x * 7'
expect_output 3 fresnel eval <<<$'\xEF\xBB\xBF\'a\r\nb\' size'
expect_failure 1 ZeroDivide fresnel eval '[ 1 / 0 ] value'
expect_equal '' "$stdout"
expect_contains '[] in UndefinedObject>>DoIt' "$stderr"
expect_failure 1 "eval:2:3: undeclared variable 'y'" fresnel eval $'1 +\n  y'
expect_failure 1 'Missing is not defined' fresnel eval 'Missing new'
expect_failure 3 '' fresnel eval 'Smalltalk exit: 3'
expect_failure 1 'unknown option --odd' fresnel eval --odd 1
expect_failure 1 'missing.image' fresnel missing.image eval 1

# Files
expect_output "#('añ€' 6 true false)" fresnel eval "
  | file |
  file := 'a/b é' asFileReference ensureCreateDirectory / 'f'.
  file writeStreamDo: [ :stream | stream << 'añ€' ].
  { file contents. file size. file isFile. file delete exists }"
expect_failure 1 'Cannot open nowhere' fresnel eval "'nowhere' asFileReference contents"

# st: a class that is defined and used in one chunk, then a file-out
cat >script.st <<'END'
Object subclass: #Counter instanceVariableNames: 'count' classVariableNames: '' package: 'Demo'.
Counter compile: 'initialize count := 40'.
Transcript showCr: 'Hello!'!
!Counter methodsFor: 'counting'!
step
	^ count := count + 1!
twice
	self step.
	^ self step! !
Transcript showCr: Counter new twice!
END
expect_output $'Hello!\n42' fresnel st script.st
printf '1!\n\n2 + 3! 4 +' >broken.st
expect_failure 1 'broken.st:3:11: expected an expression' fresnel st broken.st
expect_failure 1 'absent.st: No such file' fresnel st absent.st

# test
mkdir -p src/Demo
cat >src/Demo/DemoTest.class.st <<'END'
Class { #name : 'DemoTest', #superclass : 'TestCase', #package : 'Demo' }
DemoTest >> testPasses [ self assert: 3 double equals: 6 ]
DemoTest >> testFails [ self assert: '<&>' equals: 2 ]
DemoTest >> testErrs [ nil foo ]
DemoTest >> testSkips [ self skip ]
END
echo "Extension { #name : 'Integer' } Integer >> double [ ^ self * 2 ]" >src/Demo/Integer.extension.st
expect_failure 1 '3 run, 1 passes, 1 skipped, 1 failures, 1 errors.' \
  fresnel test --junit-xml-output src
expect_contains 'FAILURE DemoTest>>#testFails' "$stdout"
report=$(<Demo-Test.xml)
expect_contains '<testsuite name="Demo" tests="4" failures="1" errors="1" skipped="1"' "$report"
expect_contains "message=\"Got '&#60;&#38;&#62;' instead of 2.\"" "$report"
expect_output '1 run, 1 passes, 0 failures, 0 errors.' fresnel test src --filter=testPasses
expect_failure 1 'found no tests' fresnel test src --filter=nothing
expect_failure 1 'typo is neither a folder' fresnel test typo

# save, and the saved image's own commands
expect_output '' fresnel save --load=src 'my é'
expect_output 8 fresnel 'my é.image' eval --save 'Smalltalk at: #Kept put: 4 double'
expect_output 9 fresnel 'my é.image' eval 'Kept + 1'
expect_failure 1 'Commands' fresnel 'my é.image'
expect_failure 1 'Cannot save the image' fresnel save nowhere/my
expect_output false fresnel eval "Smalltalk saveAs: 'paused'"
expect_output true fresnel paused.image

# repl: variables last, an entry may span lines, and an error ends only its entry
run fresnel repl <<<$'x := 20\n[ :y |\n x + y ] value: 1\nnil foo\n3 +\nx + 2'
expect_equal "0 20 21 22" "$status ${stdout//$'\n'/ }"
expect_contains 'did not understand #foo' "$stderr"

# repl: Ctrl-C unwinds the evaluation, even past a handler of errors, and the next one runs
mkfifo input
set -m # Else the shell starts the VM with SIGINT ignored.
fresnel repl <input >output 2>errors &
exec 3>input
echo "[ [ Transcript showCr: #spinning. [ true ] whileTrue ] on: Error do: [ 0 ] ]
  ensure: [ Transcript showCr: #unwound ]" | tr '\n' ' ' >&3
echo >&3
wait_until grep -q spinning output
kill -INT $!
wait_until grep -q unwound output
# It also stops a forked process that leaves the evaluation no time.
echo '[ Transcript showCr: #hogging. [ true ] whileTrue ] forkAt: 45. #released' >&3
wait_until grep -q hogging output
kill -INT $!
wait_until grep -q released output
echo '6 * 7' >&3
exec 3>&-
wait $!
expect_equal $'spinning\nunwound\nhogging\n#released\n42' "$(<output)"
expect_contains UserInterrupt "$(<errors)"
