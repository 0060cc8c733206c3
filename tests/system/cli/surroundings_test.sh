#!/bin/bash
# Awkward paths, a read-only folder, and standard streams that are closed or broken.
source tests/system/lib.sh

folder="dossier d'été/日本 語"
mkdir -p "$folder"
(cd "$folder" && fresnel save "ma ché" >/dev/null)
echo "Stdio stdout nextPutAll: 'read'; lf; flush" >"$folder/übung 1.st"
expect_output 7 env LC_ALL=C fresnel "$folder/ma ché.image" eval '3 + 4'
expect_output read fresnel "$folder/ma ché.image" st "$folder/übung 1.st"
cp "$FRESNEL" "$folder/la vm"
# shellcheck disable=SC2086 # $RUN may be nothing
expect_output 7 $RUN "$folder/la vm" eval '3 + 4'

# Root ignores permissions, so the folder is also checked for anything new.
chmod -R a-w "$folder"
before=$(ls -lA "$folder")
(cd "$folder" && expect_output 7 fresnel "ma ché.image" eval '3 + 4')
expect_equal "$before" "$(ls -lA "$folder")"

# A file that the image opens must not take the place of a closed stream.
fresnel eval "'kept' asFileReference writeStreamDo: [ :file |
  Stdio stdout nextPutAll: 'stray'; flush. Stdio stderr nextPutAll: 'stray'; flush.
  file nextPutAll: 'only this' ]" <&- >&- 2>&-
expect_equal "only this" "$(cat kept)"
fresnel repl <&- >/dev/null

# The reader leaves; the writer gets an error that it can handle, and no SIGPIPE.
fresnel eval "[ [ Stdio stdout nextPutAll: 'line'; lf; flush ] repeat ]
  on: Error do: [ :error | Smalltalk exit: 42 ]" | head -n 1 >/dev/null || status=$?
expect_equal 42 "$status"

mkdir gone
(cd gone && rmdir ../gone && expect_output 7 fresnel eval '3 + 4')
