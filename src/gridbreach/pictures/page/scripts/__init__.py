"""The page's JavaScript modules. `picture.js` and `report.js` each start a `Viewer`, which joins the rest.

They are bundled into one scope, so no two may use the same name at their top level. Names from a level only ever go
into the page as text nodes.
"""
