[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(modifiers [(annotation) (marker_annotation)] @decorator)
(lambda_expression) @scope

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
(enum_constant name: (_) @name) @member

(import_declaration (scoped_identifier) @path . ";") @import
(import_declaration (scoped_identifier) @from (asterisk) @all) @import

(class_declaration superclass: (_ (_) @base)) @derived
[(class_declaration interfaces: (_ (type_list (_) @base))) (record_declaration interfaces: (_ (type_list (_) @base)))
 (enum_declaration interfaces: (_ (type_list (_) @base))) (interface_declaration (extends_interfaces (type_list (_) @base)))] @derived

; Usage
[(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters)
 (constructor_declaration name: (_) @name parameters: (_) @parameters)
 (lambda_expression parameters: [(identifier) @sole (formal_parameters) @parameters (inferred_parameters) @parameters])
 (compact_constructor_declaration)] @scope
(record_declaration name: (_) @name parameters: (_) @scope @parameters)
[(class_declaration) (record_declaration) (interface_declaration) (enum_declaration) (annotation_type_declaration)] @scope.type
(object_creation_expression (class_body) @scope.type @unbound)
(enum_constant body: (_) @scope.type)
[(block) (constructor_body) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @scope.block

(method_invocation name: (_) @name arguments: (_) @arguments) @call
(object_creation_expression
  type: [
    (type_identifier) @name
    (scoped_type_identifier (type_identifier) @name .)
    (generic_type . [(type_identifier) @name (scoped_type_identifier (type_identifier) @name .)])] @call
  arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (_) @name arguments: (_) @arguments)
[(field_access) (method_invocation object: (_)) (scoped_type_identifier) (scoped_identifier)] @access
(method_reference . (_) @receiver (identifier) @member)
(element_value_pair key: (_) @label)

[(field_declaration type: (_) @type declarator: (_ name: (_) @target value: (_)? @value))
 (constant_declaration type: (_) @type declarator: (_ name: (_) @target value: (_)? @value))
 (record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @target)))] @attribute
[(local_variable_declaration type: (_) @type declarator: (_ name: (_) @target value: (_)? @value))
 (resource type: (_) @type name: (_) @target value: (_) @value)
 (catch_formal_parameter (catch_type) @type name: (_) @target)
 (instanceof_expression right: (_) @type name: (_) @target)
 (type_pattern . (_) @type (identifier) @target)
 (record_pattern_component . (_) @type (identifier) @target)] @local
(enhanced_for_statement type: (_) @type name: (_) @target value: (_) @value) @element @local
(assignment_expression left: [(identifier) (field_access)] @target operator: "=" right: (_) @value) @assigned

; Shapes
(null_literal) @null @expression
[(identifier) (type_identifier)] @name @expression
(this) @self @expression
(super) @super @expression
; `Outer.this` is another type's.
(field_access object: (_) @step field: (this)) @called @expression
(field_access object: (_) @step field: (_) @name) @expression
(method_invocation object: (_)? @step name: (_) @name) @called @expression
(scoped_identifier scope: (_) @step name: (_) @name) @expression
(scoped_type_identifier . (_) @step (type_identifier) @name .) @expression
(generic_type . (_) @step (type_arguments (_) @of)) @expression
[(generic_type . (_) @step) (parenthesized_expression (expression) @step) (assignment_expression right: (_) @step)] @expression
[(object_creation_expression type: (_) @step) (cast_expression type: (_) @step)] @called @expression
(array_access array: (_) @step) @indexed @expression
(array_type element: (_) @of) @literal @expression
[(string_literal) (character_literal) (decimal_integer_literal) (decimal_floating_point_literal) (true) (false)
 (class_literal) (array_creation_expression) (array_initializer) (integral_type) (floating_point_type) (boolean_type)] @literal @expression

[(void_type) (line_comment) (block_comment)] @ignore @annotation
((type_identifier) @ignore @annotation (#eq? @ignore "var"))
[(catch_type (_) @part) (wildcard "extends" (_) @part) (annotated_type (_) @part .)] @annotation

(formal_parameter type: (_) @type name: (_) @target) @parameter
(spread_parameter (variable_declarator name: (_) @target)) @rest @parameter
(receiver_parameter) @receiver @parameter
