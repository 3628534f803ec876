(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(func_literal) @scope

(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @parent)) name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @opening)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(type_spec type: (interface_type (method_elem name: (_) @name) @method))
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (field_identifier) @name) @field)))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base)))) @derived
(type_spec type: (interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .))) @derived
(type_alias type: [(type_identifier) (qualified_type) (generic_type)] @base) @derived
(const_spec (identifier) @name (#not-eq? @name "_")) @constant
(var_spec (identifier) @name (#not-eq? @name "_")) @variable

(import_spec name: [(package_identifier) @alias (dot) @all]? path: (_) @from) @import

(call_expression
  function: (selector_expression field: (_) @_run)
  arguments: (argument_list . (interpreted_string_literal) @label . (func_literal))
  (#eq? @_run "Run")) @test

; Usage
[(function_declaration name: (_) @name parameters: (_) @parameters result: (_)? @returns)
 (method_declaration receiver: (_ (parameter_declaration) @receiver) name: (_) @name parameters: (_) @parameters result: (_)? @returns)
 (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @returns)
 (func_literal parameters: (_) @parameters result: (_)? @returns)] @scope
(type_spec) @scope.type
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope.block

(call_expression
  function: [(identifier) @name (selector_expression field: (_) @name)] @call
  arguments: (argument_list . (call_expression) @expands .) @arguments)
(call_expression function: [(identifier) @name (selector_expression field: (_) @name)] @call arguments: (_) @arguments)
; With type arguments, a call looks like an index or a conversion.
(call_expression
  function: (index_expression operand: [(identifier) @name (selector_expression field: (_) @name)] @call)
  arguments: (_) @arguments)
(type_conversion_expression
  type: (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)] @call)
  "(" @opens operand: (call_expression) @sole @expands ")" @closes)
(type_conversion_expression
  type: (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)] @call)
  "(" @opens operand: (_) @sole ")" @closes)
[(selector_expression) (qualified_type)] @access
; The keys of a map or an array are expressions.
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type) (struct_type)]
  body: (_ (keyed_element key: (_ (identifier) @label))))
(literal_element (literal_value (keyed_element key: (_ (identifier) @label))))

; The first name on the left takes the first value, or the first result of a call.
(short_var_declaration left: (_ . (identifier) @target) right: (_ . (_) @value)) @local
(short_var_declaration left: (_ (identifier) @target)) @unknown @local
(var_spec . name: (_) @target type: (_)? @type value: (_ . (_) @value)) @local
(var_spec (identifier) @target type: (_)? @type value: (_)? @unknown) @local
(const_spec (identifier) @target type: (_)? @type) @unknown @local
(assignment_statement left: (_ . (identifier) @target) operator: "=" right: (_ . (_) @value)) @assigned
(assignment_statement left: (_ (identifier) @target) operator: "=") @unknown @assigned
(range_clause left: (_ (identifier) . (identifier) @target) ":=" right: (_) @value) @element @local
(range_clause left: (_ (identifier) @target) ":=") @unknown @local
(receive_statement left: (_ (identifier) @target) ":=") @unknown @local
(type_switch_statement alias: (_ (identifier) @target)) @unknown @local
(type_spec type: (struct_type (field_declaration_list (field_declaration (field_identifier) @target type: (_) @type)))) @attribute
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @target @type)))) @attribute
(method_declaration result: (parameter_list (parameter_declaration (identifier) @target type: (_) @type)))
(function_declaration result: (parameter_list (parameter_declaration (identifier) @target type: (_) @type)))
(func_literal result: (parameter_list (parameter_declaration (identifier) @target type: (_) @type)))

; Shapes
(nil) @null @expression
[(identifier) (field_identifier) (type_identifier) (package_identifier)] @name @expression
(selector_expression operand: (_) @step field: (_) @name) @expression
(qualified_type package: (_) @step name: (_) @name) @expression
(generic_type type: (_) @step type_arguments: (_ (_) @of)) @expression
(call_expression function: (identifier) @_builtin arguments: (_ . (_) @step) (#any-of? @_builtin "new" "make")) @called @expression
(call_expression function: (_) @step) @called @expression
[(composite_literal type: (_) @step) (type_assertion_expression type: (_) @step) (type_conversion_expression type: (_) @step)] @called @expression
(index_expression operand: (_) @step) @indexed @expression
[(slice_expression operand: (_) @step) (unary_expression operator: ["&" "*"] operand: (_) @step)
 (parenthesized_expression (_) @step) (pointer_type (_) @step)] @expression
[(slice_type element: (_) @of) (array_type element: (_) @of) (map_type value: (_) @of) (channel_type value: (_) @of)] @literal @expression
[(interpreted_string_literal) (raw_string_literal) (rune_literal) (int_literal) (float_literal) (true) (false)] @literal @expression

[(pointer_type (_) @part) (parenthesized_type (_) @part) (type_elem (_) @part)
 (parameter_list . (parameter_declaration type: (_) @part))] @annotation

((identifier) @pattern (#eq? @pattern "_"))

(parameter_declaration (identifier) @target type: (_) @type) @parameter
(parameter_declaration) @parameter
(variadic_parameter_declaration name: (_)? @target) @rest @parameter

(variadic_argument (_) @value) @rest @argument
