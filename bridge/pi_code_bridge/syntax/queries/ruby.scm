(comment) @comment
[(string) (bare_string) (heredoc_body) (regex) (subshell) (uninterpreted)] @prose
(string (interpolation) @code)
(bare_string (interpolation) @code)
(heredoc_body (interpolation) @code)
(regex (interpolation) @code)
(subshell (interpolation) @code)

(module name: (_) @name @qualified) @module
(class name: (_) @name @qualified) @class
(method name: (_) @name (#eq? @name "initialize")) @constructor
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(alias name: (identifier) @name) @method
(assignment left: (constant) @name) @constant
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @names)
  (#match? @_macro "^[cm]?attr_(reader|writer|accessor)$")) @property
(call
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @names @brief)
  (#any-of? @_macro "alias_method" "define_method")) @method

(call !receiver method: (identifier) @_verb arguments: (argument_list . (string) @from) (#any-of? @_verb "require" "require_relative" "load")) @import
(call method: (identifier) @_verb arguments: (argument_list . (simple_symbol) . (string) @from) (#eq? @_verb "autoload")) @import

(call
  method: (identifier) @_runner
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @label)
  block: (_)
  (#any-of? @_runner "describe" "context" "it" "specify" "test" "scenario")) @test

; Usage
(call method: [(identifier) (constant)] @name) @call
[(method) (singleton_method) (class) (lambda)] @scope
