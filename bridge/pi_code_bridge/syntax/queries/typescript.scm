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
(class_body (method_signature name: (_) @name @secondary (#eq? @name "constructor")) @constructor)
(class_body (method_signature name: (_) @name @secondary) @method)
(method_signature name: (_) @name) @method
(construct_signature "new" @name) @constructor
(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(assignment_expression
  left: (member_expression object: (this) property: (property_identifier) @name)
  right: [(arrow_function) (function_expression) (generator_function)]) @field @assigned
(public_field_definition name: (_) @name) @field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @hoisted) @field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @hoisted) @field
(interface_body (property_signature name: (property_identifier) @name) @field)
(type_alias_declaration value: (object_type (property_signature name: (property_identifier) @name) @field))
(type_alias_declaration
  value: (intersection_type [
    (object_type (property_signature name: (property_identifier) @name) @field)
    (intersection_type (object_type (property_signature name: (property_identifier) @name) @field))]))
(ambient_declaration (lexical_declaration (variable_declarator name: (identifier) @name) @constant))

(import_statement (import_require_clause (identifier) @alias source: (_) @from)) @import
(export_statement "=" (identifier) @export @exported)

[(class_declaration (class_heritage [(extends_clause) @base (implements_clause (_) @base)]))
 (abstract_class_declaration (class_heritage [(extends_clause) @base (implements_clause (_) @base)]))
 (class (class_heritage [(extends_clause) @base (implements_clause (_) @base)]))
 (interface_declaration (extends_type_clause (_) @base))] @derived
(type_alias_declaration value: [(intersection_type) (type_identifier) (generic_type) (nested_type_identifier)] @base) @derived

; Usage
[(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (construct_signature "new" @name parameters: (_) @parameters)
 (call_signature parameters: (_) @parameters)
 (function_type parameters: (_) @parameters return_type: (_) @returns)
 (function_declaration return_type: (_) @returns)
 (generator_function_declaration return_type: (_) @returns)
 (function_expression return_type: (_) @returns)
 (arrow_function return_type: (_) @returns)
 (method_definition return_type: (_) @returns)] @scope
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @scope)
[(abstract_class_declaration) (interface_declaration) (type_alias_declaration)] @scope.type

(call_expression
  function: (non_null_expression [(identifier) @name (member_expression property: (_) @name)] @call)
  arguments: (arguments) @arguments)
; `await f<T>()` is parsed as a call of `await f`.
(call_expression
  function: (await_expression [(identifier) @name (member_expression property: (_) @name)] @call)
  arguments: (arguments) @arguments)
[(nested_type_identifier) (nested_identifier)] @access
(object_type [(property_signature name: (property_identifier) @label) (method_signature name: (property_identifier) @label)])

(assignment_expression "using" left: (_) @target right: (_) @value) @local
(public_field_definition name: (_) @target type: (_)? @type value: (_)? @value) @attribute
(interface_body (property_signature name: (_) @target type: (_)? @type) @attribute)
(type_alias_declaration value: (object_type (property_signature name: (_) @target type: (_)? @type) @attribute))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @target type: (_)? @type) @attribute
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @target type: (_)? @type) @attribute
(lexical_declaration (variable_declarator name: (_) @target type: (_) @type value: (_)? @value)) @local
(variable_declaration (variable_declarator name: (_) @target type: (_) @type value: (_)? @value))

; Shapes
(type_identifier) @name @expression
(nested_type_identifier module: (_) @step name: (_) @name) @expression
(nested_identifier object: (_) @step property: (_) @name) @expression
(generic_type name: (_) @step type_arguments: (_ (_) @of)) @expression
(array_type (_) @of) @literal @expression
(tuple_type) @literal @expression
(this_type) @self @expression
((predefined_type) @literal @expression (#any-of? @literal "string" "number" "boolean" "symbol"))
(non_null_expression (_) @step) @expression
(satisfies_expression . (_) @step) @expression
(instantiation_expression . (_) @step) @expression
(as_expression . (_) @step "const") @expression
(as_expression (_) @step .) @called @expression

(literal_type [(null) (undefined)]) @ignore @annotation
((predefined_type) @ignore @annotation (#any-of? @ignore "void" "never"))
[(literal_type) (template_literal_type) (type_predicate_annotation)] @literal @annotation
[(type_annotation (_) @part) (union_type (_) @part) (intersection_type (_) @part) (parenthesized_type (_) @part)
 (readonly_type (_) @part)] @annotation
(extends_clause value: (_) @step type_arguments: (_ (_) @of)) @annotation
(extends_clause value: (_) @part) @annotation

(required_parameter pattern: (this)) @receiver @parameter
(required_parameter pattern: (rest_pattern (_) @target) type: (_)? @type) @rest @parameter
(required_parameter pattern: (_) @target type: (_)? @type value: (_)? @optional @default) @parameter
(optional_parameter pattern: (_) @target type: (_)? @type) @optional @parameter
