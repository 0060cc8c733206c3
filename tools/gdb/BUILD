exports_files(["fresnel.gdb"])
