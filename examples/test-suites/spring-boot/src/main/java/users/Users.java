package users;

import org.springframework.data.repository.CrudRepository;

public interface Users extends CrudRepository<User, String> {}
