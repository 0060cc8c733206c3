exports_files(["lib.sh"])
