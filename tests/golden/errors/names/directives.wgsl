// flags: check
enable f61;
enable pointer_composite_access;
requires subgroups;
diagnostic(off, derivative_uniformty);
diagnostic(off, other_compiler.rule);
