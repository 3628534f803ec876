; The grammar knows only calls, so definitions are told apart by what is called.
(comment) @comment
[(string) (charlist) (sigil)] @string
(string (interpolation) @code)
(charlist (interpolation) @code)
(sigil (interpolation) @code)
(anonymous_function) @scope
(unary_operator "@" (call target: (identifier) @_tag) (#any-of? @_tag "doc" "typedoc")) @doc
(unary_operator "@" (call target: (identifier) @_tag) (#any-of? @_tag "spec" "impl" "deprecated" "tag")) @decorator

(call
  target: (identifier) @_verb (arguments . (alias) @name @qualified)
  (do_block . (unary_operator (call target: (identifier) @_tag (arguments (_) @doc)))) @contents
  (#eq? @_verb "defmodule") (#eq? @_tag "moduledoc")) @module
(call target: (identifier) @_verb (arguments . (alias) @name @qualified) (do_block)? @contents (#eq? @_verb "defmodule")) @module
(call target: (identifier) @_verb (arguments . (alias) @name @qualified) (do_block)? @contents (#eq? @_verb "defprotocol")) @interface
(call target: (identifier) @_verb (arguments . (alias) @name @qualified @secondary) (do_block)? @contents (#eq? @_verb "defimpl")) @impl
(call
  target: (identifier) @_verb @clause @brief
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @contents
  (#match? @_verb "^def(p|delegate|guardp?|np?)?$")) @function
(call
  target: (identifier) @_verb @clause @brief
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @contents
  (#match? @_verb "^defmacrop?$")) @macro
(call
  target: (identifier) @_verb @clause @brief
  (arguments . [(binary_operator left: (binary_operator operator: _ @name) operator: "when") (binary_operator operator: _ @name)])
  (#match? @_verb "^def(macro)?p?$") (#not-eq? @name "when")) @function
(unary_operator "@" (call
  target: (identifier) @_tag
  (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_tag "type" "typep" "opaque")) @type
(unary_operator "@" (call
  target: (identifier) @_tag
  (arguments (binary_operator left: [(call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])))
  (#any-of? @_tag "callback" "macrocallback")) @function
(unary_operator "@" (call target: (identifier) @name)
  (#not-match? @name "^((module|type)?doc|spec|impl|typep?|opaque|(macro)?callback|behaviour|deprecated|derive|(module)?tag|compile)$")) @constant

(call
  target: (identifier) @_verb
  (arguments . [(alias) (dot)] @path (keywords (pair value: (alias) @alias))?)
  (#eq? @_verb "alias")) @import
(call target: (identifier) @_verb (arguments . (alias) @from) (#any-of? @_verb "import" "require" "use")) @import

(call target: (identifier) @_runner (arguments . (string) @label) (do_block) (#any-of? @_runner "test" "describe" "property")) @test

(call
  target: (identifier) @_verb
  (do_block (unary_operator (call target: (identifier) @_tag (arguments (alias) @base))))
  (#eq? @_verb "defmodule") (#eq? @_tag "behaviour")) @derived

; Usage
(call
  target: [(identifier) @name (dot right: (identifier) @name)]
  (arguments)
  (#not-match? @name "^(def(p|module|protocol|impl|struct|macrop?|guardp?|delegate)?|alias|import|require|use|if|unless|case|for|with)$")) @call
(binary_operator operator: "|>" right: [(identifier) @name (call target: (dot right: (identifier) @name)) @call])
(unary_operator "@" (call target: (identifier) @name @ignore))
(unary_operator "@" (call (arguments (binary_operator left: (call target: (identifier) @name @ignore)))))
(call
  target: (identifier) @_verb
  (arguments . [(call target: (identifier) @name @ignore) (binary_operator left: (call target: (identifier) @name @ignore))])
  (#match? @_verb "^def"))
(anonymous_function) @scope

; Shapes
(alias) @name @expression
