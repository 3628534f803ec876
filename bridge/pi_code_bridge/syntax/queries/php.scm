(comment) @comment
[(string_content) (nowdoc_string) (text)] @prose
[(string) (encapsed_string) (heredoc) (nowdoc)] @quoted
(attribute_list) @prefix
(attribute) @decorator
[(anonymous_function) (arrow_function)] @scope

(namespace_definition name: (_) @name @qualified @secondary) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name @escapes) @function
(method_declaration name: (_) @name (#eq? @name "__construct")) @constructor
(method_declaration name: (_) @name) @method
(assignment_expression left: (variable_name (name) @name) right: (anonymous_function) @value) @function
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (variable_name (name) @name))) @field
(property_promotion_parameter name: (variable_name (name) @name @hoisted)) @field
(enum_case name: (_) @name) @member

(namespace_use_declaration (namespace_use_clause) @path) @import
(namespace_use_declaration (namespace_name) @from body: (_ (namespace_use_clause . (_) @imported alias: (_)? @alias))) @import
(require_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(require_once_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(include_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(include_once_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import

[(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
 (interface_declaration (base_clause (_) @base))
 (enum_declaration (class_interface_clause (_) @base))
 (class_declaration body: (_ (use_declaration [(name) (qualified_name)] @base)))
 (trait_declaration body: (_ (use_declaration [(name) (qualified_name)] @base)))
 (enum_declaration body: (_ (use_declaration [(name) (qualified_name)] @base)))] @derived

; Usage
(assignment_expression left: (variable_name (name) @name) right: (anonymous_function) @scope)
[(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (anonymous_function parameters: (_) @parameters return_type: (_)? @returns)
 (arrow_function parameters: (_) @parameters return_type: (_)? @returns)] @scope @either
[(class_declaration) (interface_declaration) (trait_declaration) (enum_declaration)] @scope.type
(anonymous_class) @scope.type @unbound

(function_call_expression function: [(name) @name (qualified_name (name) @name .)] arguments: (_) @arguments) @call
[(member_call_expression name: (name) @name arguments: (_) @arguments)
 (nullsafe_member_call_expression name: (name) @name arguments: (_) @arguments)
 (scoped_call_expression name: (name) @name arguments: (_) @arguments)] @call
(object_creation_expression [(name) @name (qualified_name (name) @name .)] @call (arguments)? @arguments)
[(member_access_expression) (nullsafe_member_access_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression) (scoped_property_access_expression) (class_constant_access_expression) (qualified_name)] @access
(use_as_clause . (name) @member)
(argument name: (_) @label)

[(property_declaration type: (_)? @type (property_element name: (_) @target default_value: (_)? @value))
 (property_promotion_parameter type: (_)? @type name: (_) @target)] @attribute
[(assignment_expression left: (_) @target right: (_) @value) (reference_assignment_expression left: (_) @target right: (_) @value)
 (augmented_assignment_expression left: (_) @target operator: "??=" right: (_) @value)
 (static_variable_declaration name: (_) @target value: (_)? @value)
 (catch_clause type: (_) @type name: (_) @target)]
(foreach_statement . (_) @value . [(pair (_) @target .) [(variable_name) (by_ref) (list_literal)] @target]) @element
(foreach_statement (pair . (_) @target)) @unknown
(return_statement (expression) @result)
(global_declaration (variable_name (name) @global))

; Shapes
(null) @null @expression
((variable_name) @self @expression (#eq? @self "$this"))
([(name) (relative_scope)] @self @expression (#any-of? @self "self" "static"))
([(name) (relative_scope)] @super @expression (#eq? @super "parent"))
[(name) @name (variable_name (name) @name) (namespace_name (name) @name)] @expression
(qualified_name (namespace_name)? @step (name) @name) @expression
[(member_access_expression object: (_) @step name: (name) @name)
 (nullsafe_member_access_expression object: (_) @step name: (name) @name)
 (scoped_property_access_expression scope: (_) @step name: (variable_name (name) @name))
 (class_constant_access_expression . (_) @step (name) @name)] @expression
[(member_call_expression object: (_) @step name: (name) @name)
 (nullsafe_member_call_expression object: (_) @step name: (name) @name)
 (scoped_call_expression scope: (_) @step name: (name) @name)
 (function_call_expression function: (_) @step)
 (object_creation_expression . [(name) (qualified_name)] @step)] @called @expression
(subscript_expression . (_) @step) @indexed @expression
[(parenthesized_expression (_) @step) (clone_expression (_) @step) (by_ref (_) @step) (assignment_expression right: (_) @step)] @expression
[(string) (encapsed_string) (heredoc) (nowdoc) (integer) (float) (boolean) (array_creation_expression)] @literal @expression

(comment) @ignore @annotation
((primitive_type) @ignore @annotation (#any-of? @ignore "null" "void"))
((primitive_type) @literal @annotation (#any-of? @literal "array" "string" "int" "float" "bool" "false" "true"))
[(named_type (_) @part) (optional_type (_) @part) (union_type (_) @part) (intersection_type (_) @part) (type_list (_) @part)] @annotation

(list_literal (_) @part) @pattern

(variadic_parameter name: (_) @target) @rest @parameter
[(simple_parameter type: (_)? @type name: (_) @target default_value: (_)? @optional)
 (property_promotion_parameter type: (_)? @type name: (_) @target default_value: (_)? @optional)] @parameter

(argument (variadic_unpacking (_) @value)) @rest @argument
(variadic_placeholder) @rest @argument
(argument name: (_) @keyword (_) @value .) @argument
