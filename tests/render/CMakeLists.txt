# The language of templates, their data, and the layout of what they give.

cubind_test(render_test SOURCES layout_test.cpp template_test.cpp LINK cubind_render)
