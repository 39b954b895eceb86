format:
  line_width: 100
  max_pargs_hwrap: 20
  max_subgroups_hwrap: 6
  max_rows_cmdline: 4
  max_lines_hwrap: 4
markup:
  enable_markup: false
lint:
  # The project's own variables and macros are in lower case.
  private_var_pattern: '[a-z][0-9a-z_]*'
  macro_pattern: '[a-z][0-9a-z_]*'
  # Two ask for a comment on every function and custom command. C0307 disagrees with the formatter.
  disabled_codes: [C0111, C0113, C0307]
