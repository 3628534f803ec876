(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @prose
(preproc_arg) @mixed

(function_definition declarator: (_) @declarator) @function
(preproc_function_def name: (_) @name value: (_)? @body) @macro
(preproc_def name: (_) @name @hoisted) @constant
(struct_specifier name: (_) @name @qualified body: (_)) @struct
(union_specifier name: (_) @name @qualified body: (_)) @struct
(enum_specifier name: (_) @name @qualified body: (_)) @enum
(enumerator name: (_) @name) @member
(type_definition type: [(struct_specifier !name) (union_specifier !name)] declarator: (_) @declarator) @struct
(type_definition type: (enum_specifier !name) declarator: (_) @declarator) @enum
; A second name for a type defined here stands beside it, not around it.
(type_definition type: (_ name: (_) @_tag) declarator: (_) @declarator @secondary @type (#eq? @_tag @declarator))
(type_definition type: (_ body: (_)) declarator: (_) @declarator @type)
(type_definition declarator: (_) @declarator) @type
(field_declaration declarator: (_) @declarator) @field
(declaration type: (_ name: (_) body: (_)) declarator: (_) @declarator @variable)
(declaration (storage_class_specifier "extern") declarator: (_) @declarator @secondary) @variable
(declaration declarator: (_) @declarator) @variable

(preproc_include path: (_) @from) @import

; Usage
(call_expression function: [(identifier) @name (field_expression field: (field_identifier) @name)] @call)
(function_definition) @scope
