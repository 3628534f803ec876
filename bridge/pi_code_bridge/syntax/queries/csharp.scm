[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)] @string
(interpolated_string_expression (interpolation) @code)
(attribute_list) @prefix
(attribute) @decorator
[(lambda_expression) (anonymous_method_expression) (accessor_list)] @scope

(namespace_declaration name: (_) @name @qualified) @namespace
(file_scoped_namespace_declaration name: (_) @name @qualified) @namespace
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(destructor_declaration name: (_) @name @secondary) @method
[(operator_declaration) (conversion_operator_declaration)] @names @method
(property_declaration name: (_) @name (accessor_list)? @contents) @property
(indexer_declaration "this" @name) @property
(event_declaration name: (_) @name) @event
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @event
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(enum_member_declaration name: (_) @name) @member

(using_directive name: (_)? @alias [(identifier) (qualified_name)] @from . ";") @import

[(class_declaration (base_list (_) @base)) (struct_declaration (base_list (_) @base))
 (record_declaration (base_list (_) @base)) (interface_declaration (base_list (_) @base))] @derived

; Usage
[(method_declaration returns: (_) @returns name: (_) @name parameters: (_) @parameters)
 (local_function_statement type: (_) @returns name: (_) @name parameters: (_) @parameters)
 (constructor_declaration name: (_) @name parameters: (_) @parameters)
 (operator_declaration type: (_) @returns parameters: (_) @parameters)
 (conversion_operator_declaration type: (_) @returns parameters: (_) @parameters)
 (indexer_declaration type: (_) @returns "this" @name parameters: (_) @parameters)
 (lambda_expression parameters: [(implicit_parameter) @sole (parameter_list) @parameters])
 (anonymous_method_expression parameters: (_)? @parameters)] @scope @either
[(record_declaration name: (_) @name (parameter_list) @scope @parameters)
 (class_declaration name: (_) @name (parameter_list) @scope @parameters)] @either
[(class_declaration) (struct_declaration) (record_declaration) (interface_declaration)] @scope.type
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_body) (arrow_expression_clause)
 (query_expression)] @scope.block

(conditional_access_expression
  condition: (_) @receiver
  (invocation_expression function: (member_binding_expression name: [(identifier) @name (generic_name . (identifier) @name)]) @call arguments: (_) @arguments))
(invocation_expression
  function: [
    (identifier) @name
    (generic_name . (identifier) @name)
    (member_access_expression name: [(identifier) @name (generic_name . (identifier) @name)])
    (member_binding_expression name: [(identifier) @name (generic_name . (identifier) @name)])] @call
  arguments: (_) @arguments)
(object_creation_expression
  type: [(identifier) @name (generic_name . (identifier) @name) (qualified_name name: [(identifier) @name (generic_name . (identifier) @name)])] @call
  arguments: (_)? @arguments)
(constructor_initializer ["base" "this"] @name (argument_list) @arguments)
[(member_access_expression) (qualified_name)] @access
(conditional_access_expression condition: (_) @receiver (member_binding_expression name: (identifier) @member))
(member_binding_expression name: [(identifier) @member (generic_name . (identifier) @member)])
(argument name: (_) @label)
(initializer_expression (assignment_expression left: (identifier) @label))

[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @target (expression)? @value)))
 (property_declaration type: (_) @type name: (_) @target)
 (record_declaration (parameter_list (parameter type: (_) @type name: (_) @target)))
 (class_declaration (parameter_list (parameter type: (_) @type name: (_) @target)))] @attribute
[(variable_declaration type: (_) @type (variable_declarator name: (_) @target (expression)? @value))
 (catch_declaration type: (_) @type name: (_) @target)
 (declaration_pattern type: (_) @type name: (_) @target)] @local
(declaration_expression type: (_) @type name: (_) @target) @unknown @local
[(parenthesized_variable_designation (identifier) @target)
 (from_clause name: (_) @target)] @unknown @local
(foreach_statement type: (_) @type left: (identifier) @target right: (_) @value) @element @local
(expression_statement
  (assignment_expression left: [(identifier) (member_access_expression)] @target operator: "=" right: (_) @value)) @assigned

; Shapes
(null_literal) @null @expression
[(identifier) (implicit_parameter)] @name @expression
(member_access_expression expression: "this" @self name: (_) @step) @expression
(member_access_expression expression: "base" @super name: (_) @step) @expression
(member_access_expression expression: (_) @step name: (_) @step) @expression
(qualified_name qualifier: (_) @step name: (generic_name (identifier) @name (type_argument_list (_) @of))) @expression
(qualified_name qualifier: (_) @step name: (_) @step) @expression
(generic_name (identifier) @name (type_argument_list (_) @of)) @expression
(conditional_access_expression condition: (_) @step (member_binding_expression name: (_) @step)) @expression
(conditional_access_expression condition: (_) @step (invocation_expression function: (member_binding_expression name: (_) @step))) @called @expression
[(invocation_expression function: (_) @step) (object_creation_expression type: (_) @step) (cast_expression type: (_) @step)
 (as_expression right: (_) @step)] @called @expression
(element_access_expression expression: (_) @step) @indexed @expression
[(parenthesized_expression (_) @step) (await_expression (_) @step) (postfix_unary_expression (_) @step "!")] @expression
(array_type type: (_) @of) @literal @expression
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression) (character_literal)
 (integer_literal) (real_literal) (boolean_literal) (array_creation_expression) (predefined_type)] @literal @expression
"this" @self @expression

[(implicit_type) (argument_list) (comment)] @ignore @annotation
((predefined_type) @ignore @annotation (#eq? @ignore "void"))
[(nullable_type type: (_) @part) (ref_type type: (_) @part) (primary_constructor_base_type type: (_) @part)] @annotation

(parameter_list [(parameter) @item name: (identifier) @item])
(parameter_list name: (identifier) @variadic)
(parameter (modifier) @_this type: (_) @type name: (_) @target (#eq? @_this "this")) @extended @parameter
(parameter type: (_)? @type name: (_) @target "=") @optional @parameter
(parameter type: (_)? @type name: (_) @target) @parameter

(argument name: (_) @keyword (_) @value .) @argument
(argument (_) @value .) @argument
