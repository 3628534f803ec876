(comment) @comment
(text) @prose
(raw_text) @mixed
(attribute (attribute_name) @_name [(quoted_attribute_value) (attribute_value)] @prose (#not-match? @_name "^(id|class|for|on\\w+)$"))

(_
  (_ (attribute (attribute_name) @_name [(attribute_value) @name (quoted_attribute_value (attribute_value) @name)]))
  (#eq? @_name "id")) @element
(element
  (start_tag (tag_name) @name @secondary) @_tag
  (#match? @name "^(head|body|main|nav|header|footer|section|article|aside|form|table|template|dialog|h[1-3])$")
  (#not-match? @_tag "\\sid=")) @element
(script_element (start_tag (tag_name) @name @secondary) @_tag (#not-match? @_tag "\\sid=")) @element
(style_element (start_tag (tag_name) @name @secondary) @_tag (#not-match? @_tag "\\sid=")) @element

(_
  (tag_name) @_tag
  (attribute (attribute_name) @_name [(attribute_value) @from (quoted_attribute_value (attribute_value) @from)])
  (#any-of? @_tag "script" "link") (#any-of? @_name "src" "href")) @import
