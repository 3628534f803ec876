(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @string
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
(function_definition
  type: (_)? @returns
  declarator: [
    (function_declarator declarator: (_) @name parameters: (_) @parameters)
    (pointer_declarator declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters)))]) @scope
(function_definition) @scope
(declaration
  type: (_)? @returns
  declarator: [
    (function_declarator declarator: (identifier) @name parameters: (_) @parameters)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name parameters: (_) @parameters))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name parameters: (_) @parameters)))]) @scope
[(struct_specifier body: (_)) (union_specifier body: (_))] @scope.type
[(compound_statement) (for_statement)] @scope.block

(call_expression function: [(identifier) @name (field_expression field: (field_identifier) @name)] @call arguments: (_) @arguments)
(field_expression) @access
(field_designator (_) @label)

(declaration type: (_) @type declarator: (init_declarator declarator: (_) @target value: (_) @value)) @local
(declaration type: (_) @type declarator: (_) @target) @local
(field_declaration type: (_) @type declarator: (_) @target) @attribute

; Shapes
(null) @null @expression
[(identifier) (field_identifier) (type_identifier)] @name @expression
(field_expression argument: (_) @step field: (_) @step) @expression
[(call_expression function: (_) @step) (cast_expression type: (_) @step) (compound_literal_expression type: (_) @step)] @called @expression
(subscript_expression argument: (_) @step) @indexed @expression
[(parenthesized_expression (expression) @step) (pointer_expression argument: (_) @step) (type_descriptor type: (_) @step)
 (struct_specifier name: (_) @step) (union_specifier name: (_) @step) (enum_specifier name: (_) @step)] @expression
[(string_literal) (concatenated_string) (char_literal) (number_literal) (true) (false) (primitive_type)
 (sized_type_specifier)] @literal @expression

((primitive_type) @ignore @annotation (#eq? @ignore "void"))
(type_descriptor type: (_) @part) @annotation

; A function's declarator binds a name only where it is a pointer.
[(pointer_declarator declarator: (_) @step) (array_declarator declarator: (_) @step) (parenthesized_declarator (_) @step)
 (attributed_declarator . (_) @step) (function_declarator declarator: (parenthesized_declarator) @step)] @pattern

(parameter_list [(_) "..."] @item)
((parameter_list _ @variadic) (#eq? @variadic "..."))
((parameter_declaration) @ignore @parameter (#eq? @ignore "void"))
(parameter_declaration type: (_) @type declarator: (_)? @target) @parameter
