"""Images built from Tonel sources."""

def smalltalk_image(name, srcs = [], bytecodes = "sista", strict = True, **kwargs):
    """Builds NAME.image from the kernel and further Tonel files.

    Args:
      name: the target, and the image's name without its suffix.
      srcs: Tonel files to add to the kernel.
      bytecodes: "sista" or "v3".
      strict: whether an undeclared global stops the build.
      **kwargs: passed to the genrule.
    """
    native.genrule(
        name = name,
        srcs = ["//image:kernel"] + srcs,
        outs = [name + ".image"],
        cmd = "$(location //image/tool:build_image) --bytecodes=%s %s $@ $(SRCS)" % (
            bytecodes,
            "--strict" if strict else "",
        ),
        tools = ["//image/tool:build_image"],
        **kwargs
    )
