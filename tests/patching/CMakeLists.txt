ticklet_test(patching_random_edits random_edits.c random_program.c)
