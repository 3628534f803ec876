(raw_string_literal) @prose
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

; Usage
(call_expression
  function: [
    (template_function name: (_) @name)
    (field_expression field: (template_method name: (_) @name))
    (qualified_identifier name: [
      (identifier) @name
      (template_function name: (_) @name)
      (qualified_identifier name: [(identifier) @name (template_function name: (_) @name)])])] @call)
(new_expression type: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)] @call)
(lambda_expression) @scope
