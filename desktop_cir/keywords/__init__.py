"""What a library's own words look like.

After iLike: Chen, Yu, Luo and Chen, "iLike: Integrating Visual and Textual Features for Vertical
Search", ACM Multimedia 2010. docs/keywords.md says where this departs from it, and why.
"""
