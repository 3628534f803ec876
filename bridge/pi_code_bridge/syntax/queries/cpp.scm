(raw_string_literal) @string
(lambda_expression) @scope
(template_declaration "template" @prefix parameters: (_) @prefix)

(class_specifier name: (_) @name @qualified body: (_)) @class
(namespace_definition name: (_) @name @qualified) @namespace
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @interface

(function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @_macro parameters: (parameter_list (_) @name .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @function
(function_definition !type declarator: (function_declarator declarator: (identifier) @name) (#match? @name "^(TYPED_)?TEST(_[FP])?$"))

[(class_specifier (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base))
 (struct_specifier (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base))] @derived

; Usage
(function_definition declarator: (function_declarator (trailing_return_type (_) @returns))) @scope
(function_definition type: (_) @returns declarator: (reference_declarator (function_declarator declarator: (_) @name parameters: (_) @parameters))) @scope
(declaration type: (_) @returns declarator: (reference_declarator (function_declarator declarator: (_) @name parameters: (_) @parameters))) @scope
(declaration declarator: (function_declarator declarator: [(operator_name) (destructor_name) (qualified_identifier)] @name parameters: (_) @parameters)) @scope
(field_declaration
  type: (_) @returns
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters)
    (pointer_declarator declarator: (function_declarator declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters))
    (reference_declarator (function_declarator declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters))]) @scope
(lambda_expression declarator: (_ parameters: (_) @parameters)) @scope
(lambda_expression) @scope
; In a block, `Money sum(a, b);` is a variable.
(compound_statement (declaration declarator: (function_declarator)) @scope @ignore)
(class_specifier body: (_)) @scope.type
[(for_range_loop) (catch_clause) (if_statement) (while_statement)] @scope.block

(call_expression
  function: [
    (template_function name: (_) @name)
    (field_expression field: (template_method name: (_) @name))
    (field_expression field: (qualified_identifier name: (_) @name))
    (qualified_identifier name: [
      (identifier) @name
      (template_function name: (_) @name)
      (qualified_identifier name: [
        (identifier) @name
        (template_function name: (_) @name)
        (qualified_identifier name: [(identifier) @name (template_function name: (_) @name)])])])] @call
  arguments: (_) @arguments)
(new_expression
  type: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)] @call
  arguments: (_)? @arguments)
(declaration
  type: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)] @call
  declarator: (init_declarator value: (argument_list) @arguments)) @implied
(qualified_identifier) @access

(compound_statement (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @target))) @local
(for_range_loop type: (_) @type declarator: (_) @target right: (_) @value) @element @local
(catch_clause parameters: (_ (parameter_declaration type: (_) @type declarator: (_) @target))) @local
(declaration type: (_) @type declarator: (_) @target value: (_) @value) @local
(assignment_expression left: (field_expression argument: (this)) @target operator: "=" right: (_) @value)

; Shapes
[(namespace_identifier) (operator_name) (destructor_name)] @name @expression
(this) @self @expression
(qualified_identifier scope: (_)? @step name: (template_type name: (_) @name arguments: (_ (_) @of))) @expression
(qualified_identifier scope: (_)? @step name: (_) @step) @expression
(template_type name: (_) @step arguments: (_ (_) @of)) @expression
(call_expression
  function: (template_function name: (_) @_cast arguments: (_ . (_) @step))
  (#match? @_cast "^(static|dynamic|const|reinterpret)_cast$")) @called @expression
[(template_type name: (_) @step) (template_function name: (_) @step) (template_method name: (_) @step)] @expression
(new_expression type: (_) @step) @called @expression
(raw_string_literal) @literal @expression

(placeholder_type_specifier) @ignore @annotation

[(reference_declarator (_) @step) (variadic_declarator (_) @step) (structured_binding_declarator (_) @part)] @pattern

(optional_parameter_declaration type: (_) @type declarator: (_)? @target) @optional @parameter
(variadic_parameter_declaration declarator: (_) @target) @rest @parameter

(parameter_pack_expansion pattern: (_) @value) @rest @argument
