(comment) @comment
(string) @string
(function_definition) @scope

(function_declaration name: (method_index_expression) @name @qualified) @method
(function_declaration name: [(identifier) (dot_index_expression) @escapes] @name @qualified) @function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression) @escapes] @name @qualified)
  (expression_list . (function_definition) @value)) @function
(field name: [(identifier) @name (string content: (_) @name)] value: (function_definition) @value) @method
; What `require` gives is an import, not a definition.
(assignment_statement
  (variable_list . (identifier) @name) (expression_list . (function_call name: (identifier) @_require))
  (#eq? @_require "require"))
(chunk (variable_declaration (assignment_statement (variable_list (identifier) @name))) @variable)
(chunk (assignment_statement (variable_list [(identifier) (dot_index_expression)] @name @qualified)) @variable)

(function_call name: (identifier) @_require arguments: (arguments . (string) @from .) (#eq? @_require "require")) @import
(assignment_statement
  (variable_list . (identifier) @alias)
  (expression_list . (function_call name: (identifier) @_require arguments: (arguments . (string) @from .)) @import)
  (#eq? @_require "require"))
(chunk (return_statement (expression_list (identifier) @export @exported)))

(function_call
  name: (identifier) @_runner arguments: (arguments . (string) @label (function_definition))
  (#any-of? @_runner "describe" "it" "test" "context")) @test

; Usage
(function_call name: [(identifier) @name (dot_index_expression field: (_) @name) (method_index_expression method: (_) @name)] @call)
[(function_declaration) (function_definition)] @scope
