(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
(string [(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @code)
(heredoc_body [(simple_expansion) (expansion) (command_substitution)] @code)

(function_definition name: (_) @name @escapes) @function
; An assignment before a command holds for that command alone.
(command (variable_assignment name: (variable_name) @name))
(variable_assignment name: (variable_name) @name) @variable

(command name: (_) @_verb . argument: (_) @from (#any-of? @_verb "source" ".")) @import

; Usage
(command name: (command_name (word) @name) (#match? @name "^\\w"))
(function_definition) @scope
