"""`KnowledgeBase`, and the jobs in which it joins the layers below it."""
