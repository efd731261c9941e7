"""The classes of Java's own library that Kettle's users commonly touch."""
