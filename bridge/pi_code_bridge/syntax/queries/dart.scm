[(comment) (documentation_comment)] @comment
(string_literal) @string
; Adjacent strings are one node, and a comment between them would be prose twice over.
(string_literal [(template_substitution) (comment)] @code)
(annotation) @decorator
(function_expression) @scope

(class_definition name: (_) @name) @class
(class_definition (mixin_application_class . (identifier) @name)) @class
(mixin_declaration (identifier) @name (class_body) @body) @trait
(enum_declaration name: (_) @name) @enum
(extension_declaration name: (_) @name) @class
(extension_type_declaration name: (_) @name) @type
(type_alias (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @type
; A body stands beside its signature.
((method_signature [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name @secondary)
  (operator_signature [(binary_operator) "[]" "[]=" "~"] @name)]) @method . (function_body) @body)
((method_signature [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @constructor . (function_body) @body)
([(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @function . (function_body) @body)
(declaration [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name @secondary)
  (operator_signature [(binary_operator) "[]" "[]=" "~"] @name)]) @method
(declaration (_ (identifier) @name . (formal_parameter_list))) @constructor
(program (function_signature name: (_) @name) @function)
(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)])) @field
(program (static_final_declaration_list (static_final_declaration . (identifier) @name) @constant))
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @variable))
(enum_constant name: (_) @name) @member

(import_specification (configurable_uri . (uri) @from) (identifier)? @alias) @import
(import_specification (configurable_uri . (uri) @from) (combinator "show" (identifier) @imported)) @import
(library_export (configurable_uri . (uri) @from @all)) @import
(part_directive (uri) @from) @import

(expression_statement
  . (identifier) @_runner
  . (selector (argument_part (arguments . (argument (string_literal) @label))))
  (#any-of? @_runner "test" "group" "testWidgets")) @test

(class_definition [
  (superclass (type_identifier) @base)
  (superclass (mixins (type_identifier) @base))
  (interfaces (type_identifier) @base)
  (mixin_application_class (mixin_application [(type_identifier) @base (mixins (type_identifier) @base) (interfaces (type_identifier) @base)]))]) @derived
(class_definition [
  (superclass (type_identifier) @qualifier . "." . (type_identifier) @base)
  (superclass (mixins (type_identifier) @qualifier . "." . (type_identifier) @base))
  (interfaces (type_identifier) @qualifier . "." . (type_identifier) @base)]) @derived
(mixin_declaration [(type_identifier) @base (interfaces (type_identifier) @base)]) @derived
(enum_declaration [(mixins (type_identifier) @base) (interfaces (type_identifier) @base)]) @derived

; Usage
((identifier) @name . (selector (argument_part)))
((selector (_ (identifier) @name)) . (selector (argument_part)))
((unconditional_assignable_selector (identifier) @name) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @name) . (argument_part))
(new_expression (type_identifier) @name)
(const_object_expression (type_identifier) @name)
[(function_body) (function_expression)] @scope

; Shapes
(type_identifier) @name @expression
