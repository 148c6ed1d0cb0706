package users;

import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.core.mapping.Table;

@Table("users")
public record User(@Id String email, String name) {}
