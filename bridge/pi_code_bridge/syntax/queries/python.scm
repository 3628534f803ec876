(comment) @comment
(string) @prose
(string (interpolation) @code)
; A quoted annotation names a type.
(typed_parameter type: (type (string) @code))
(typed_default_parameter type: (type (string) @code))
(function_definition return_type: (type (string) @code))
(decorator) @decorator

(decorated_definition
  (decorator [(identifier) @_mark (attribute attribute: (identifier) @_mark)])
  definition: (function_definition name: (identifier) @name @secondary) @function
  (#any-of? @_mark "overload" "setter" "deleter"))
(function_definition name: (identifier) @name body: (block . (string)? @doc)) @function
(class_definition name: (identifier) @name body: (block . (string)? @doc)) @class
(ERROR "def" . (identifier) @name @function)
(ERROR "class" . (identifier) @name @class)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(assignment left: [(identifier) @name (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(function_definition
  name: (identifier) @_method
  body: (block (assignment left: (attribute object: (identifier) @_self attribute: (identifier) @name @hoisted)) @field)
  (#eq? @_method "__init__") (#eq? @_self "self"))

(import_statement name: [(dotted_name) @from (aliased_import name: (_) @from alias: (_) @alias)]) @import
(import_from_statement
  module_name: (_) @from
  name: [(dotted_name) @imported (aliased_import name: (_) @imported alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @from (wildcard_import) @all) @import

(module (assignment left: (identifier) @exhaustive right: [(list) (tuple)] (#eq? @exhaustive "__all__")))
(module
  (_ left: (identifier) @_all right: [(list (string) @export @exported) (tuple (string) @export @exported)])
  (#eq? @_all "__all__"))

; Calls
(call function: [(identifier) @name (attribute attribute: (identifier) @name)]) @call
; `[*f(x)]` is parsed as a call of `*f`.
(call function: (list_splat [(identifier) @name (attribute attribute: (identifier) @name)] @call))
[(function_definition) (class_definition) (lambda)] @scope
