(template_literal_type (string_fragment) @prose)

(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_body [(property_identifier) @name @member (enum_assignment name: (_) @name) @member])
(internal_module name: (_) @name @qualified) @namespace
(module name: [(identifier) @name (string . (string_fragment) @name)]) @module
(function_signature name: (_) @name @secondary) @function
(abstract_method_signature name: (_) @name) @method
(class_body (method_signature name: (_) @name @secondary) @method)
(method_signature name: (_) @name) @method
(construct_signature "new" @name) @constructor
(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(public_field_definition name: (_) @name) @field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @hoisted) @field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @hoisted) @field
(interface_body (property_signature name: (property_identifier) @name) @field)
(type_alias_declaration value: (object_type (property_signature name: (property_identifier) @name) @field))
(ambient_declaration (lexical_declaration (variable_declarator name: (identifier) @name) @constant))

(import_statement (import_require_clause (identifier) @alias source: (_) @from)) @import
(export_statement "=" (identifier) @export @exported)

; Usage
(call_expression function: (non_null_expression [(identifier) @name (member_expression property: (_) @name)] @call))
; `await f<T>()` is parsed as a call of `await f`.
(call_expression function: (await_expression [(identifier) @name (member_expression property: (_) @name)] @call))
