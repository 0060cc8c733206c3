# Commands for a running Fresnel: gdb -x fresnel.gdb --args fresnel Pharo.image ...
# They call into the VM, which prints on its own standard error.

handle SIGUSR1 SIGPIPE nostop noprint pass

define st-print
  call (void) debugger_print_object((unsigned long) ($arg0))
end
document st-print
Prints an object with its header and slots: st-print OOP
end

define st-stack
  call (void) debugger_print_stack()
end
document st-stack
Prints the Smalltalk stack of the active process, from the last frame that called the runtime.
end

define st-processes
  call (void) debugger_print_all_stacks()
end
document st-processes
Prints the Smalltalk stack of every process.
end
