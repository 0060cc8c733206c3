#!/bin/bash
# Both pages in a real browser: search, zoom, the table, and names that look like markup.
source tests/system/insight/lib.sh

# drive PAGE INNER OUTER
drive() {
  printf '<script>{%s}</script>' "$(<"$HERE/drive_page.js")" >>"$1"
  HOME=$SCRATCH timeout 200 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --disable-component-update --no-first-run --host-resolver-rules='MAP * ~NOTFOUND' --window-size=1200,900 \
    --user-data-dir="$SCRATCH/browser" --dump-dom "file://$PWD/$1#$2,$3" 2>browser.log |
    sed -n 's|.*<title>\(.*\)</title>.*|\1|p'
}

expected() {
  printf '%s' "first row $1; wide at first false; markup 0; text true; matches $1; rows true; share given true; No match 0;" \
    " wide when zoomed true; above true; wide after reset false; a row searches $1; reversed true"
}

fresnel --profile=profile.html shop.image eval "Processor activeProcess name: '<img src=x>'. Shop new run: #total for: 1000"
expect_output "$(expected 'Shop}}tax:')" drive profile.html 'Shop>>tax:' 'Shop>>line:'

fresnel shop.image eval --save "Smalltalk at: #'<img src=x>' put: (OrderedCollection with: (DoubleWordArray new: 100000))" >/dev/null
fresnel heap --html=heap.html shop.image
expect_output "$(expected DoubleWordArray)" drive heap.html DoubleWordArray OrderedCollection
